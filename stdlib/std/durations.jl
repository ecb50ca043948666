# Durations are strings such as "1h30m". They compare with `<` as they are; arithmetic needs these.

## The length in nanoseconds, as Nomad's JSON has it.
##     std.nanoseconds("1.5ms") == 1_500_000
nanoseconds = fn(length: Duration): Int => builtin.nanoseconds(length)

## The length in seconds.
##     std.seconds("1m30s") == 90
seconds = fn(length: Duration) => builtin.nanoseconds(length) / 1_000_000_000

## The duration of so many nanoseconds.
##     std.duration(90_000_000_000) == "1m30s"
duration = fn(count: Int): Duration => builtin.duration(count)

## The total of some durations.
##     std.add_durations(["1m", "45s", "15s"]) == "2m"
add_durations = fn(lengths: List(Duration)) =>
  duration(builtin.fold(lengths, 0, fn(total, length) => total + nanoseconds(length)))

## The duration so many times over.
##     std.scale_duration("10s", 1.5) == "15s"
scale_duration = fn(length: Duration, factor: Number) =>
  duration(builtin.round(nanoseconds(length) * factor))
