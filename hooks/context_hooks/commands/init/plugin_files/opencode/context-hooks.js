// The context-hooks plugin for opencode. `context-hooks init --agent-hooks` writes this file, and replaces it.
// It passes each event to `context-hooks agent-hook` in Claude Code's form, and the answer to the model.

import { execFile } from "node:child_process";

const EDITING_TOOLS = ["write", "edit", "multiedit", "apply_patch"];
const TIMEOUT_MS = 10_000;

/** The answer of `agent-hook` to one event. A missing or broken command gives an empty one. */
async function ask(event) {
  try {
    const output = await new Promise((resolve) => {
      const child = execFile(
        "context-hooks",
        ["agent-hook"],
        { timeout: TIMEOUT_MS },
        (error, stdout) => {
          resolve(error ? "" : stdout);
        },
      );
      child.stdin.on("error", () => {}); // The callback reports a command that ended early.
      child.stdin.end(JSON.stringify(event));
    });
    return JSON.parse(output).hookSpecificOutput ?? {};
  } catch {
    return {};
  }
}

export async function ContextHooks({ directory }) {
  const startAnswers = new Map();

  function send(name, input, args) {
    return ask({
      hook_event_name: name,
      session_id: input.sessionID,
      cwd: directory,
      tool_name: input.tool,
      tool_input: { path: args?.filePath, command: args?.patchText },
    });
  }

  return {
    // The system prompt is built anew for every request, so a session's first answer is kept.
    async "experimental.chat.system.transform"(input, output) {
      if (!startAnswers.has(input.sessionID))
        startAnswers.set(input.sessionID, send("SessionStart", input));
      const answer = await startAnswers.get(input.sessionID);
      if (answer.additionalContext)
        output.system.push(answer.additionalContext);
    },

    async "tool.execute.before"(input, output) {
      if (!EDITING_TOOLS.includes(input.tool)) return;
      const answer = await send("PreToolUse", input, output.args);
      if (answer.permissionDecision === "deny")
        throw new Error(answer.permissionDecisionReason);
    },

    async "tool.execute.after"(input, output) {
      if (!EDITING_TOOLS.includes(input.tool) && input.tool !== "bash") return;
      const answer = await send("PostToolUse", input, input.args);
      if (answer.additionalContext)
        output.output += `\n\n${answer.additionalContext}`;
    },
  };
}
