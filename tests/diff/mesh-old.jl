job.shop = (import "mesh.jl").old
