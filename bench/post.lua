-- For wrk: posts one file over and over, and compares each answer with another. Prints the counts as a last line of JSON.
local function read(path)
  local file = assert(io.open(path, 'rb'))
  local text = file:read('*a')
  file:close()
  return text
end

local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  wrk.method = 'POST'
  wrk.headers['Content-Type'] = 'application/json'
  wrk.body = read(args[1])
  expected = read(args[2])
  wrong = 0
  local pause = tonumber(args[3])
  if pause > 0 then delay = function() return pause end end
end

function response(status, _, body)
  if status ~= 200 or body ~= expected then wrong = wrong + 1 end
end

function done(summary)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.timeout
  for _, thread in ipairs(threads) do failed = failed + thread:get('wrong') end
  print(string.format('{"requests":%d,"failed":%d}', summary.requests, failed))
end
