pw: &hunter2
