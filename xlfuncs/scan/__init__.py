"""A folder of files to facts and a draft job list."""
