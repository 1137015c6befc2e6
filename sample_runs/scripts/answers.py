"""Write the questions, with outputs that go wrong in each of the usual ways."""

from common import read_lines, write_jsonl


def main() -> None:
    rows = []
    for number, line in enumerate(read_lines("answers.txt"), 1):
        question, answers, output = line.split(" | ")
        row = {"id": f"q-{number:02}", "question": question, "answers": answers.split("; ")}
        rows.append(
            row | {"output": output.rstrip("~"), "finish_reason": "length" if "~" in output else "stop"}
        )
    write_jsonl("answers", rows)


if __name__ == "__main__":
    main()
