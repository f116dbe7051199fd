"""Text, streams and safe output. Nothing here knows a vendor, or runs what it reads."""
