user: admin
pw: !hunter2
