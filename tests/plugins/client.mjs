// Stands in for OpenClaw or opencode: `node client.mjs AGENT PLUGIN WORKSPACE [COMMAND]`.
// Each line of input is `[hook, ...arguments]` in JSON, and each line of output is what the plugin did with it.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [agent, file, workspace, command] = process.argv.slice(2);
const plugin = await import(`data:text/javascript,${encodeURIComponent(readFileSync(file, "utf8"))}`);
const warnings = [];
let hooks = {};

function add(name, handler, { matcher } = {}) {
  hooks[name] = (event, context) => (matcher?.includes(event.toolName) ?? true) ? handler(event, context) : undefined;
}

if (agent === "opencode") {
  hooks = await plugin.ContextHooks({ directory: workspace });
} else {
  plugin.default.register({
    pluginConfig: { command },
    logger: { warn: (text) => warnings.push(text) },
    runtime: { agent: { resolveAgentWorkspaceDir: () => workspace } },
    on: add,
    registerAgentToolResultMiddleware: (handler, options) => add("middleware", handler, options),
  });
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, input, output] = JSON.parse(line);
  const reply = { output, returned: null };
  try {
    reply.returned = (await hooks[name](input, output)) ?? null;
  } catch (error) {
    reply.thrown = error.message;
  }
  console.log(JSON.stringify({ ...reply, warnings: warnings.splice(0) }));
}
