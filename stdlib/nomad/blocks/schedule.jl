let Cron = {
  ## When the task starts, as a cron expression of six fields.
  start: String?
  ## When it stops on that day, as the minute and the hour.
  end: String?
  ## The time zone of both, such as `Europe/Paris`.
  timezone: String?
}

{
  ## The times at which the task starts and stops.
  cron: Cron?
}
