pw: *hunter2
