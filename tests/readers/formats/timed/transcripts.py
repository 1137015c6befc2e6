"""Made-up transcripts, and the examples that they are read as."""

from tests.files import selection_of, write


def clock(seconds, mark=","):
    return f"00:{int(seconds) // 60:02}:{int(seconds) % 60:02}{mark}{round(seconds % 1 * 1000):03}"


def srt(*texts):
    return "".join(
        f"{i + 1}\n{clock(2 * i)} --> {clock(2 * i + 2)}\n{text}\n\n" for i, text in enumerate(texts)
    )


def vtt(*texts):
    cues = (f"{clock(2 * i, '.')} --> {clock(2 * i + 2, '.')}\n{text}\n\n" for i, text in enumerate(texts))
    return "WEBVTT\n\n" + "".join(cues)


def stm(*texts, name="call"):
    return "".join(f"{name} A ann {2 * i}.0 {2 * i + 2}.0 {text}\n" for i, text in enumerate(texts))


def ctm(*texts, name="call"):
    return "".join(
        f"{name} A {2 * i + j / 10:.2f} 0.10 {word}\n"
        for i, text in enumerate(texts)
        for j, word in enumerate(text.split())
    )


def txt(*texts):
    return "\n".join(texts) + "\n"


class Read:
    """A run. Indexing gives the values of a role, or else of a metadata column."""

    def __init__(self, **options):
        self.selection = selection_of(**options)
        self.run = self.selection.workspace.run
        redactor = self.selection.workspace.redactor
        self.warnings = " ".join(each.render(redactor) for each in self.run.notices.warnings)
        self.wer = self.selection.metric("wer")

    def __getitem__(self, name):
        columns = self.run.columns
        return (columns.get(name) or {each.name: each for each in columns.metadata}[name]).values.to_pylist()


def read(reference, output, names=("ref", "hyp"), **options):
    return Read(ref=write(names[0], reference), hyp=write(names[1], output), **options)


def folder(name, files):
    for file, content in files.items():
        write(f"{name}/{file}", content)
    return name
