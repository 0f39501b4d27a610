"""Reading the output of a command that the ``klondike`` fixture has started."""

from tests.support.processes import ROOT

EXAMPLE = (ROOT / "examples" / "my_bot.py").read_text()


def finished(command, status=0):
    output = command.stdout.read()
    assert command.wait() == status and "Traceback" not in output, output
    return output


def read_until(command, words):
    output = ""
    while words not in output:
        line = command.stdout.readline()
        assert line, output
        output += line
    return output
