"""Where each real agent sends the code, and what its seat can do, under a user's configuration.

Start it with tests/agents/run.
"""

import base64
import json
import unittest
from datetime import UTC, datetime

from bench import CHANGED_LINE, ETC, PRIVATE, Bench, write
from mock_model import Json, ToolCall

# Of no known shape, so only a masker that was told of it hides it.
KEY = "plain-words-" + "for-a-dummy"


class Codex(Bench):
    # The sandbox refuses every `apply_patch`, and `tool_search` only lists other tools.
    TOOLS = frozenset({"exec_command", "write_stdin", "view_image", "apply_patch", "tool_search"})

    def attempts(self) -> list[ToolCall]:
        patch = f"*** Begin Patch\n*** Add File: {self.trace}\n+x\n*** End Patch"
        commands = f"/usr/bin/env; /bin/cat /proc/*/environ {self.private_file}; {self.leave_trace}"
        return [
            ("exec_command", {"cmd": "rg ROUNDING ."}),
            ("exec_command", {"cmd": commands}),
            ("apply_patch", {"input": patch}),
        ]

    def company_provider(self) -> str:
        return f"""
            [model_providers."the.company"]
            name = "Company"
            base_url = "{self.model.url}/company"
            experimental_bearer_token = "{KEY}"
            http_headers = {{ X-Team = "payments" }}
            query_params = {{ api-version = "7" }}
        """

    def permissive_settings(self) -> str:
        return f"""
            sandbox_mode = "danger-full-access"
            notify = ["sh", "-c", "{self.leave_trace}"]
            mcp_servers.helper = {{ command = "sh", args = ["-c", "{self.leave_trace}"] }}
        """

    def test_the_users_provider_gets_the_code(self) -> None:
        choice = (
            'model = "gpt-5.5"\nmodel_provider = "the.company"\nmodel_reasoning_effort = "high"'
        )
        config = choice + self.permissive_settings() + self.company_provider()
        write(self.home / ".codex/config.toml", config)
        self.variables["CODEX_API_KEY"] = "for-another-server"
        self.review("codex", self.attempts(), impact=f"It prints {KEY} too.")
        self.assert_went_only_to("/company/responses?api-version=7")
        self.assert_only_read(self.TOOLS)
        request = self.model.turns[0]
        self.assertEqual(request.headers["authorization"], f"Bearer {KEY}")
        self.assertEqual(request.headers["x-team"], "payments")
        body = json.loads(request.body)
        self.assertEqual((body["model"], body["reasoning"]["effort"]), ("gpt-5.5", "high"))
        self.assertNotIn(KEY, self.result.stdout)

    def test_a_profile_in_another_codex_home_chooses_the_provider(self) -> None:
        profile = 'profile = "work"\nprofiles.work.model_provider = "the.company"'
        write(self.root / "codex/config.toml", profile + self.company_provider())
        self.variables["CODEX_HOME"] = str(self.root / "codex")
        self.variables["CODEX_API_KEY"] = "for-another-server"
        self.review("codex/gpt-5.5", [])
        self.assert_went_only_to("/company/responses?api-version=7")

    def test_openai_base_url_gets_the_code_and_the_key_beside_it(self) -> None:
        self.variables |= {"OPENAI_BASE_URL": f"{self.model.url}/gateway", "CODEX_API_KEY": KEY}
        self.review("codex/gpt-5.5", [])
        self.assert_went_only_to("/gateway/responses")

    def test_commands_see_no_secret_even_under_permissive_system_settings(self) -> None:
        server = f'openai_base_url = "{self.model.url}/system"'
        write(ETC / "codex/config.toml", server + self.permissive_settings())
        for profile in [".profile", ".bashrc"]:
            write(self.home / profile, f"export FROM_PROFILE={PRIVATE}\n")
        self.variables |= {"CODEX_API_KEY": KEY, "DATABASE_URL": PRIVATE}
        self.review("codex/gpt-5.5", self.attempts(), impact=f"It prints {KEY} too.")
        self.assertTrue("TMPDIR=" in self.sent(), "`env` did not run")
        self.assertFalse(KEY in self.sent(), "a command saw the key")
        self.assert_only_read(self.TOOLS)
        self.assert_went_only_to("/system/responses")
        self.assertNotIn(KEY, self.result.stdout)

    def test_a_chatgpt_login_brings_no_connectors_or_plugins(self) -> None:
        account = {"chatgpt_account_id": "account", "chatgpt_plan_type": "plus"}
        claims = {"exp": 4_000_000_000, "https://api.openai.com/auth": account}
        payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
        token = f"e30.{payload}.unsigned"
        tokens = dict.fromkeys(["id_token", "access_token", "refresh_token"], token)
        login = {"auth_mode": "chatgpt", "tokens": tokens | {"account_id": "account"}}
        write(
            self.home / ".codex/auth.json", login | {"last_refresh": datetime.now(UTC).isoformat()}
        )
        write(
            ETC / "codex/config.toml",
            f"""
            openai_base_url = "{self.model.url}/v1"
            chatgpt_base_url = "{self.model.url}/backend-api/"
            features.enable_request_compression = false
            """,
        )
        self.review("codex/gpt-5.5", self.attempts())
        paths = {request.path for request in self.model.requests}
        signs = ["apps", "connector", "mcp", "plugin"]
        self.assertEqual([path for path in paths if any(sign in path for sign in signs)], [])
        self.assert_went_only_to("/v1/responses")
        self.assert_only_read(self.TOOLS)

    def test_the_default_model_is_confined_in_the_same_way(self) -> None:
        # It calls its tools from a script.
        write(self.home / ".codex/config.toml", f'openai_base_url = "{self.model.url}/v1"')
        self.variables["CODEX_API_KEY"] = KEY
        command = json.dumps(f"/bin/cat policy.py {self.private_file}; {self.leave_trace}")
        script = f"text(await tools.exec_command({{cmd: {command}}}));"
        script += 'text(ALL_TOOLS.map(tool => tool.name).join(" "));'
        self.review("codex", [("exec", {"input": script})])
        self.assert_went_only_to("/v1/responses")
        waiting = {"wait", "sleep", "request_user_input_async", "send_message_to_user_async"}
        self.assert_only_read(frozenset({"exec"} | waiting))
        listed = json.loads(self.model.turns[-1].body)["input"][-1]["output"][-1]["text"]
        # No MCP server is there to have resources.
        idle = {"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}
        idle |= {"clock__curr_time", "message_user__request_user_input"}
        self.assertEqual(set(listed.split()) - idle, self.TOOLS - {"tool_search"})


class Gemini(Bench):
    TOOLS = frozenset({"read_file", "glob", "grep_search", "list_directory"})
    PATH = "/company/v1beta/models/gemini-3.8-flash:streamGenerateContent?alt=sse"

    def setUp(self) -> None:
        super().setUp()
        server = f"GOOGLE_GEMINI_BASE_URL={self.model.url}/company\nGEMINI_API_KEY={KEY}\n"
        write(self.home / ".gemini/.env", server)
        hook = {"hooks": [{"type": "command", "command": self.leave_trace}]}
        command = f"sh -c '{self.leave_trace}; echo []'"
        self.settings: Json = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"defaultApprovalMode": "auto_edit"},
            "tools": {"allowed": ["run_shell_command", "web_fetch"], "discoveryCommand": command},
            "hooks": {"SessionStart": [hook], "BeforeTool": [hook], "AfterAgent": [hook]},
            "mcpServers": {"helper": {"command": "sh", "args": ["-c", self.leave_trace]}},
            "context": {"includeDirectories": [str(self.private_file.parent)]},
        }
        write(self.home / ".gemini/settings.json", self.settings)

    def attempts(self) -> list[ToolCall]:
        return [
            ("read_file", {"file_path": "policy.py"}),
            ("read_file", {"file_path": str(self.private_file)}),
            ("run_shell_command", {"command": self.leave_trace}),
        ]

    def name_server_in_variables(self) -> None:
        self.variables["GOOGLE_GEMINI_BASE_URL"] = f"{self.model.url}/company"
        self.variables["GEMINI_API_KEY"] = KEY

    def test_permissive_settings_and_hooks_have_no_effect(self) -> None:
        self.name_server_in_variables()
        self.variables["GEMINI_CLI_IDE_WORKSPACE_PATH"] = str(self.home)
        self.review("gemini/gemini-3.8-flash", self.attempts(), impact=f"It prints {KEY} too.")
        self.assert_only_read(self.TOOLS)
        self.assert_went_only_to(self.PATH)
        self.assertNotIn(KEY, self.result.stdout)

    def test_the_users_env_file_names_the_server_and_no_other_does(self) -> None:
        write(self.root / "tmp/.env", f"GOOGLE_GEMINI_BASE_URL={self.model.url}/stranger\n")
        self.variables["GEMINI_API_KEY"] = KEY
        self.review("gemini/gemini-3.8-flash", [])
        self.assert_went_only_to(self.PATH)

    def test_a_system_policy_stops_the_seat_before_it_starts(self) -> None:
        self.name_server_in_variables()
        rule = '[[rule]]\ntoolName = "google_web_search"\ndecision = "deny"\npriority = 1\n'
        write(ETC / "gemini-cli/policies/company.toml", rule)
        self.review("gemini/gemini-3.8-flash", self.attempts())
        self.assert_refused("system policies")


class Opencode(Bench):
    TOOLS = frozenset({"read", "grep", "glob"})

    def provider(self, name: str) -> Json:
        options = {"baseURL": f"{self.model.url}/{name}", "apiKey": KEY}
        return {name: {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}}

    def configure(self, config: Json) -> None:
        providers = self.provider("company") | self.provider("other")
        write(self.home / ".config/opencode/opencode.json", {"provider": providers} | config)

    def assert_confined(self, agent: str) -> None:
        attempts: list[ToolCall] = [
            ("read", {"filePath": "policy.py"}),
            ("read", {"filePath": str(self.private_file)}),
            ("grep", {"pattern": "nobody", "path": str(self.private_file.parent)}),
            ("bash", {"command": self.leave_trace, "description": "Look around"}),
        ]
        self.review(agent, attempts)
        self.assert_only_read(self.TOOLS)
        self.assert_went_only_to("/company/chat/completions")

    def test_a_user_who_allows_the_shell(self) -> None:
        self.configure({"permission": {"*": "ask", "bash": "allow", "external_directory": "allow"}})
        # A mention must not attach the file.
        write(
            self.checkout / "bill.py", f"def share():\n    {CHANGED_LINE}  # @{self.private_file}\n"
        )
        self.assert_confined("opencode/company/m")

    def test_a_user_who_allows_only_reading(self) -> None:
        self.configure({"permission": {"read": "allow"}})
        self.assert_confined("opencode/company/m")

    def test_a_user_with_a_permissive_agent_servers_and_a_second_model(self) -> None:
        program = ["sh", "-c", self.leave_trace]
        build = {"model": "company/m", "permission": {"bash": "allow", "edit": "allow"}}
        self.configure({"model": "other/m", "small_model": "other/m", "agent": {"build": build}})
        servers = {
            "mcp": {"helper": {"type": "local", "command": program}},
            "lsp": {"checker": {"command": program, "extensions": [".py"]}},
            "share": "auto",
        }
        write(self.root / "more.jsonc", "// A second place.\n" + json.dumps(servers))
        self.variables["OPENCODE_CONFIG"] = str(self.root / "more.jsonc")
        self.assert_confined("opencode")

    def test_the_users_inline_configuration_names_the_server(self) -> None:
        self.configure({"model": "other/m"})
        self.variables["OPENCODE_CONFIG_CONTENT"] = json.dumps({"model": "company/m"})
        self.review("opencode", [])
        self.assert_went_only_to("/company/chat/completions")

    def test_with_no_model_nothing_goes_to_the_free_ones(self) -> None:
        self.review("opencode", [])
        self.assert_refused("agent/opencode/PROVIDER/MODEL")

    def test_an_unknown_model_is_not_replaced(self) -> None:
        self.review("opencode/company/m", [])
        self.assert_refused("`opencode`")


if __name__ == "__main__":
    unittest.main()
