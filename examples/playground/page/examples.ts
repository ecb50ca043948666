// The examples to pick. All but one are files of `examples/`, which jobc's tests give to a real Nomad.

import batch from "../../batch.jl";
import connect from "../../connect.jl";
import database from "../../database.jl";
import deploy from "../../deploy.jl";
import system from "../../system.jl";
import web from "../../web.jl";
import webHcl from "../../web.nomad.hcl";
import type { Draft } from "./protocol.ts";

const mistakes = `# Apply the fixes below, or paste a job of your own.
variable "tag" { default = "7.4" }

job "cache" {
  group "redis" {
    network {
      port "db" { to = 6379 }
    }
    task "redis" {
      driver = "docker"
      config {
        image = "redis:\${var.tag}"
        ports = ["bd"]
      }
      resources { memroy = 256 }
    }
  }
}
`;

function draft(text: string, sample = ""): Draft {
  return { text, sample, inputs: {}, nomad: "" };
}

export const examples = new Map([
  ["A first job", draft(deploy, "node:\n  NOMAD_ALLOC_ID: 5f0c2d9e-41b7-4c1a-9e53-7a6d0b8c2f14\n")],
  ["Web service with canaries", draft(web)],
  ["Connect and Vault", draft(connect, "secrets:\n  kv/data/orders-api: { data: { value: hunter2 } }\n  kv/data/orders-frontend: { data: { value: s3ss10n } }\n")],
  ["Two batch jobs", draft(batch)],
  ["System job", draft(system)],
  ["Database", draft(database, "variables:\n  nomad/jobs/postgres: { password: hunter2 }\n")],
  ["HCL to import", draft(webHcl)],
  ["HCL with mistakes", draft(mistakes)],
]);
