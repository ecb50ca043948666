# Every job says which team to call.

job.*.meta.owner: "payments" | "platform" | "search"
