"""`--help` lists the commands under the questions that they answer."""

import click

QUESTIONS = {
    "How does the game play?": ("simulate", "replay", "tension", "choices"),
    "What would a change do?": ("serve", "compare", "sweep", "impact", "tune"),
    "How much does it depend on who plays?": (
        *("strategies", "ladder", "tournament"),
        *("learn", "fit", "solve"),
    ),
    "How do I put in my own rules, or my own game?": ("rules", "new", "check"),
    "How do I run many things, or see a run again?": ("batch", "report"),
}


class ByQuestion(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for question, names in QUESTIONS.items():
            formatter.write_paragraph()
            formatter.write_text(question)
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names
            ]
            with formatter.indentation():
                formatter.write_dl(rows)
