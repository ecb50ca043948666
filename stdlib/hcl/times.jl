# Timestamps, written as in RFC 3339.

## The timestamp laid out by letters such as `YYYY`, `MMM`, `DD`, `EEE`, `hh`, `mm`, `ss` and `Z`.
##     hcl.formatdate("D MMM YYYY 'at' hh:mm", "2024-01-31T09:05:00Z") == "31 Jan 2024 at 09:05"
formatdate = fn(spec, timestamp) => builtin.hcl_formatdate(spec, timestamp)

## The timestamp that is a duration later.
##     hcl.timeadd("2024-01-31T23:00:00Z", "90m") == "2024-02-01T00:30:00Z"
timeadd = fn(timestamp, duration) => builtin.hcl_timeadd(timestamp, duration)
