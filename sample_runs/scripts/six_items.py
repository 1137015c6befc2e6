"""Write the six-item example, small enough to check on paper."""

from common import read_lines, write_csv


def main() -> None:
    rows = []
    for number, line in enumerate(read_lines("six_items.txt"), 1):
        gold, score, text = line.split(" | ")
        length = len(text.split())
        rows.append({"id": f"test-{number}", "text": text, "gold": gold, "score": score, "length": length})
    write_csv("six-items", rows)


if __name__ == "__main__":
    main()
