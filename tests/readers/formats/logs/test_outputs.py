import json

import pytest

import workbench
from tests.files import refusal, write
from tests.readers.formats.logs.logs import Read, batched, completion, lines, refused, scored, tokens


def spoken(path, text, **fields):
    return {"audio_filepath": path, "text": text, **fields}


def test_text_is_the_reference_in_a_nemo_manifest():
    read = Read(lines(spoken("a.wav", "go on", pred_text="go", id=7)))
    assert (read["id"], read["reference"], read["hypothesis"]) == (["a.wav"], ["go on"], ["go"])


def test_the_offset_tells_apart_the_segments_of_one_recording():
    read = Read(lines(spoken("a.wav", "go", pred_text="go"), spoken("a.wav", "on", offset=1.5)))
    assert read["id"] == ["a.wav@0", "a.wav@1.5"] and "no pred_text" in read.warnings


def test_a_missing_reference_in_a_manifest_stays_null_and_is_not_called_empty():
    read = Read(lines(spoken("a.wav", "go", pred_text="go"), spoken("b.wav", None, pred_text="on")))
    assert (read["reference"], read.warnings) == (["go", None], "")


@pytest.mark.parametrize("field", ["text", "pred_text"])
def test_manifests_join_by_path_as_side_files(field):
    ref = write("ref.json", lines(spoken("a.wav", "go on"), spoken("b.wav", "stop it")))
    hyp = write(
        "hyp.json", lines(spoken("b.wav", "x") | {field: "stop it"}, spoken("a.wav", "x") | {field: "go"})
    )
    assert workbench.load(ref=ref, hyp=hyp).report(resamples=0)["metrics"]["wer"] == 0.25


def annotations(images=0):
    captions = [(1, "a cat"), (2, "a dog"), (1, "one cat"), (3, "a hen")]
    return {
        "images": [{"id": i, "file_name": "x" * 99} for i in range(images)],
        "annotations": [
            {"image_id": image, "id": i, "caption": text} for i, (image, text) in enumerate(captions)
        ],
    }


def test_coco_annotations_are_found_after_many_images_and_grouped():
    read = Read(annotations(images=3000), role="reference")
    assert read["reference"] == [["a cat", "one cat"], ["a dog"], ["a hen"]]
    assert "--ref" in refused(annotations(), role="hypothesis")


@pytest.mark.parametrize("given_as", ["run", "hyp"])
def test_coco_results_may_cover_fewer_images(given_as):
    results = write("r.json", '[{"image_id": 2, "caption": "a dog"}, {"image_id": 1, "caption": "one cat"}]')
    ref = write("a.json", json.dumps(annotations()))
    run = workbench.load(results, ref=ref) if given_as == "run" else workbench.load(hyp=results, ref=ref)
    assert run.report(resamples=0)["n"] == 2


@pytest.mark.parametrize("option", ["pred", "probs"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(scored(a=0.9) + scored(b=0.6)),
        json.dumps([scored(a=0.9), scored(b=0.6)]),
        json.dumps([scored(a=0.9, b=0.1), scored(b=0.6, a=0.4)]),
        lines(scored(a=0.9, b=0.1), [scored(b=0.6, a=0.4)]),
    ],
)
def test_pipeline_output_is_matched_by_label(option, content):
    run = workbench.load(gold=write("gold.txt", "a\nb\n"), **{option: write("out.json", content)})
    assert run.report(resamples=0)["metrics"]["accuracy"] == 1


def test_pipeline_output_alone_asks_for_the_gold_column():
    content = json.dumps(scored(a=0.9) + scored(b=0.6))
    assert "--col" in refusal(content, "out.json")
    assert set(Read(content, col=(("gold", "label"),)).columns.roles) == {"gold", "score"}


def test_a_batch_on_one_line_is_not_taken_for_one_example():
    assert "line 1" in refused(lines(scored(a=0.9) + scored(a=0.8), scored(b=0.7)))


HI = tokens(("Hi", -0.5), ("!", -1))


@pytest.mark.parametrize(
    "record", [HI, {"logprobs": HI}, completion("Hi!", HI), batched("q1", completion("Hi!", HI))]
)
@pytest.mark.parametrize("layout", [lines, lambda record: [record], lambda record: record])
def test_logprobs_are_found_wherever_the_service_puts_them(record, layout):
    read = Read(layout({"prompt": "Greet.", "reference": "Hello!", **record}))
    assert (read["logprobs"], read["tokens"], read["hypothesis"]) == ([[-0.5, -1]], [["Hi", "!"]], ["Hi!"])
    assert (read["text"], read["reference"], read.warnings) == (["Greet."], ["Hello!"], "")
    assert read["id"] == ["q1"] if "custom_id" in record else "id" not in read.columns


def test_a_records_own_hypothesis_stands():
    assert Read(lines({"output": "hi", "logprobs": HI}))["hypothesis"] == ["hi"]


def test_the_sentinel_and_null_content_are_gaps():
    read = Read(lines({"content": None}, tokens(("a", -9999.0), ("b", -1))))
    assert read["logprobs"] == [None, [None, -1]]
    assert "-9999" in read.warnings and "no log-probabilities" in read.warnings


def test_a_failed_request_in_a_batch_is_warned_of():
    read = Read(lines(batched("q1", None), batched("q2", completion("Hi!", None))))
    assert read["hypothesis"] == [None, "Hi!"] and "no message" in read.warnings


def test_tokens_are_found_after_a_prompt_longer_than_the_head():
    assert Read(lines({"prompt": "la " * 100_000, **HI}))["hypothesis"] == ["Hi!"]
