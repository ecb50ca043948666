# What differs in production, beyond its inputs. Each job file takes the part that is about its job.

job.*.priority = 70
job.storefront.group.web.count = 3
job.cart.group.web = { count = 2, task.app.resources.memory = super * 2 }
