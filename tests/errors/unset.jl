let base = { task.logs = {} }
lean = base with { unset task.lgos }
