"""A model card, written from the manifest."""

from connote.runtime.manifest import Manifest

_USES = {
    "summary": "Summarises English conversations, as `connote summarize --model FOLDER`.",
    "knowledge": "Guesses commonsense about an event, as `connote infer --model FOLDER`.",
    "student": "Guesses what turns imply, as `connote summarize --knowledge-model FOLDER`.",
    "generator": "Writes sentences on two concepts, as `connote explain --model FOLDER`.",
    "judge": "Finds follow-ups, and chooses the guesses that `connote summarize` shows.",
    "retriever": "Ranks corpus sentences on two concepts, as `connote explain --retriever FOLDER`.",
}


def model_card(manifest: Manifest) -> str:
    training, base = manifest.training, manifest.base
    recipe = training["recipe"]
    files = [
        f"`{file['path']}`"
        + (f" ({file['rows']:,} rows)" if file["rows"] else "")
        + (f" with `{file['labels']}`" if file["labels"] else "")
        for file in recipe["data"]["train"]
    ]
    facts = {
        "Base": f"`{base.name}`" + (f" at `{base.revision}`" if base.revision else ""),
        "Weights": f"LoRA, rank {recipe['lora']['rank']}" if manifest.adapter else "fully tuned",
        "Started from": f"`{recipe['start_from']}`" if recipe["start_from"] else "",
        "Training data": ", ".join(files),
        "Corpus": ", ".join(f"`{name}`" for name in recipe["data"]["corpus"]),
        "Training": f"{training['steps']:,} steps in {training['minutes']} minutes, "
        f"seed {recipe['seed']}",
        "Validation loss": f"{training['validation_loss']} at step {training['kept_step']:,}",
    }
    table = "\n".join(f"| {name} | {value} |" for name, value in facts.items() if value)
    return (
        f"# Connote {manifest.task} model\n\n{_USES[manifest.task]} Its output can be wrong, and "
        f"can repeat the biases of its data.\n\n| | |\n|---|---|\n{table}\n\n"
        "`manifest.json` has the whole recipe, the data's digests and the package versions.\n\n"
        f"## Terms\n\n{manifest.terms.strip() or 'The recipe states none.'}\n"
    )
