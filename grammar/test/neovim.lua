-- What a user does in Neovim. editors.test.ts runs each scene in an editor of its own.

local JOB = [[
job.shop.group.web.task.app = {
  driver = "docker"
  config.image = "shop:\(1 + 1)"
  resources = {
    %s
  }
}]]

local BASE = [[
let service = fn(name) => {
  group.web.task.app = { driver = "docker", config.image = "\(name):1", env.LOG_LEVEL = "info" }
}
job.blog = service("blog")]]

local NOMAD_JOB = [[
job "shop" {
  group "web" {
    cuont = 2
    task "app" {
      driver = "docker"
      config { image = "shop:2" }
    }
  }
}]]

local function open(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(vim.split(text, "\n"), path)
  vim.cmd.edit(path)
end

local function expect(expected, actual)
  assert(vim.deep_equal(expected, actual), vim.inspect({ expected = expected, actual = actual }))
end

local function await(what, is_done)
  if not vim.wait(30000, is_done, 20) then
    local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
    error(("never saw %s in %s"):format(what, vim.inspect({ lines, vim.diagnostic.get(0) })))
  end
end

local function await_error(word)
  local found
  await("an error about " .. word, function()
    found = vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
      return diagnostic.message:find(word, 1, true)
    end)
    return found ~= nil
  end)
  return found
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

local scenes = {}

function scenes.shows_a_mistake_and_fixes_it()
  open("project/jobs/shop.jl", JOB:format("memroy = 256"))
  local diagnostic = await_error("memroy")
  expect({ 4, 4, 10 }, { diagnostic.lnum, diagnostic.col, diagnostic.end_col })

  vim.ui.select = function(actions, _, choose)
    choose(actions[1])
  end
  type_keys("5G^gra")
  await("the fix", function()
    return vim.fn.getline(5) == "    memory = 256" and #vim.diagnostic.get(0) == 0
  end)
end

-- Takes the first completion at the end of a line.
local function complete(line)
  await("the server", function()
    return vim.bo.omnifunc ~= ""
  end)
  -- The answer comes while Neovim waits for a key, so insert mode must outlast the keys.
  local timeout = vim.defer_fn(function()
    vim.api.nvim_input("<Esc>")
  end, 30000)
  vim.api.nvim_create_autocmd("CompleteChanged", {
    once = true,
    callback = function()
      vim.api.nvim_input("<C-y><Esc>")
    end,
  })
  vim.o.completeopt = "menuone"
  vim.api.nvim_feedkeys(vim.keycode(line .. "GA<C-x><C-o>"), "mtx!", false)
  timeout:stop()
end

function scenes.completes_a_field()
  open("project/jobs/shop.jl", JOB:format("memory_m"))
  complete(5)
  expect("memory_max", vim.fn.getline(5):match("[%w_]+"))
end

function scenes.completes_in_an_overlay_that_is_not_closed()
  open("project/jobs/base.jl", BASE)
  open("project/jobs/prod.jl", 'import "base.jl" with {\njob.blog.group.web.task.app.env.LOG')
  complete(2)
  expect("LOG_LEVEL", vim.fn.getline(2):match("env%.([%w_]+)"))
end

function scenes.waives_a_rule()
  open("project/jobs/shop.jl", JOB:format("network.mbits = 10"))
  await_error("deprecated")
  vim.ui.select = function(actions, _, choose)
    choose(vim.iter(actions):find(function(offered)
      return vim.startswith(offered.action.title, "Waive [deprecated-task-network]")
    end))
  end
  type_keys("5Ggra")
  await("the waiver", function()
    return vim.fn.getline(5) == "    network.mbits = 10 # jobc: ignore[deprecated-task-network]"
  end)
end

function scenes.shows_hints_and_folds()
  open("project/jobs/shop.jl", JOB:format("memory = 2 * 128"))
  await("the hints and the folds", function()
    return #vim.lsp.inlay_hint.get({ bufnr = 0 }) == 2 and vim.fn.foldlevel(5) == 2
  end)
  expect("= 256", vim.lsp.inlay_hint.get({ bufnr = 0 })[2].inlay_hint.label)
  type_keys("5Gzc")
  expect({ 4, 5 }, { vim.fn.foldclosed(5), vim.fn.foldclosedend(5) })
end

function scenes.indents_while_typing()
  open("project/jobs/shop.jl", "")
  type_keys("ia = {<CR>b = [<CR>1<CR>2<CR>]<CR>c = 1<CR>}<CR>d = 1<Esc>")
  local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
  expect({ "a = {", "  b = [", "    1", "    2", "  ]", "  c = 1", "}", "d = 1" }, lines)
end

function scenes.marks_where_indents_begin_and_end()
  open("project/jobs/shop.jl", "a = [\n  1\n]\nb =\n  2\nc = 3")
  local query, found = vim.treesitter.query.get("jobc", "indents"), {}
  for id, node in query:iter_captures(vim.treesitter.get_parser():parse()[1]:root(), 0) do
    table.insert(found, ("%d %s"):format(node:start() + 1, query.captures[id]))
  end
  expect({ "1 indent.begin", "3 indent.branch", "3 indent.end", "4 indent.begin" }, found)
end

function scenes.highlights()
  open("project/jobs/shop.jl", JOB:format("memory = std.max([256]) # MB"))
  vim.treesitter.get_parser():parse(true)
  local captures = {
    driver = "property",
    docker = "string",
    ["\\("] = "punctuation.special",
    ["1 +"] = "number",
    std = "variable.builtin",
    max = "function",
    MB = "comment",
  }
  for text, capture in pairs(captures) do
    local line, column = unpack(vim.fn.searchpos("\\V" .. vim.fn.escape(text, "\\"), "nw"))
    local found = vim.treesitter.get_captures_at_pos(0, line - 1, column - 1)
    expect({ text, capture }, { text, found[#found].capture })
  end
end

function scenes.serves_nomad_jobs_and_leaves_other_files_alone()
  local others = {}
  for path, filetype in pairs({ ["science/plot.jl"] = "julia", ["project/agent.hcl"] = "hcl" }) do
    open(path, "x = 1")
    expect(filetype, vim.bo.filetype)
    table.insert(others, vim.api.nvim_get_current_buf())
  end
  for _, path in ipairs({ "project/shop.nomad.hcl", "elsewhere/shop.nomad" }) do
    open(path, NOMAD_JOB)
    expect(2, await_error("cuont").lnum)
  end
  for _, buffer in ipairs(others) do
    expect({}, vim.lsp.get_clients({ bufnr = buffer }))
  end
end

scenes[arg[1]]()
