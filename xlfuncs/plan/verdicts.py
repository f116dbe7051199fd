"""What can be said of a container."""

SHORT_NOW = "short now"
SHORT_LATER = "short later"
UNKNOWN = "unknown"
METERED = "metered"
FITS = "fits"
BY_URGENCY = (SHORT_NOW, SHORT_LATER, UNKNOWN, METERED, FITS)
