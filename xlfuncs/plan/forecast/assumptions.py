"""What the forecast assumes, for the Method sheet and the manual."""

ASSUMPTIONS = (
    "A wave's jobs all peak together, and its temporary space is free before the next starts.",
    "From starts to ends, a job's temporary space counts in its wave on every day.",
    "A job with no keep_days that does not replace its last run keeps everything for ever.",
    "A job with no starts holds nothing yet. If it runs weekly or more often, what it keeps flows in evenly; "
    "otherwise its first run is on as_of.",
    "A job with starts has always had the volume and retention that it has now, but for its growth. So "
    "raising either, or a higher case, adds little once its retention is full.",
    "Growth, peak_factor and the cases scale each demand that grows with volume; no job is sized again.",
    "Each job counts at its worst in each month. In its own month, a delivery counts in full if the space "
    "is sure to last until it comes, and otherwise only for what is sure to be kept after it.",
    "Space that is bought is kept, and paid for from the start of the month in which it is first needed.",
)
