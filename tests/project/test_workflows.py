from weasel.util import load_project_config

from tests.corpora import ROOT


def test_each_step_of_the_demo_depends_only_on_what_exists_or_an_earlier_step_makes():
    config, made = load_project_config(ROOT), set()
    commands = {command["name"]: command for command in config["commands"]}
    for name in (*config["workflows"]["train"], "demo"):
        assert [path for path in commands[name]["deps"] if path not in made and not (ROOT / path).exists()] == []
        made.update(commands[name].get("outputs", ()))
