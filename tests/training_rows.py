"""Model-written rows that a tiny model can learn by heart."""

DIALOGUE = "Ana: I lost my keys at the station.\nBen: Sure, I will bring the spare ones tonight!"
SENTENCES = ["The dog herds the sheep.", "A sheep sleeps by a dog.", "The sheep can help my dog."]
ROWS = {
    "summary": [{"dialogue": DIALOGUE, "summary": "Ben will help Ana."}],
    "student": [
        {
            "dialogue": DIALOGUE,
            "inferences": [{"turn": 0, "relation": "xNeed", "text": "to find a dog"}],
        }
    ],
    "judge": [
        {
            "dialogue": DIALOGUE,
            "inferences": [
                {"turn": 0, "relation": "xNeed", "text": "a dog", "good": True},
                {"turn": 1, "relation": "xReact", "text": "sad", "good": False},
            ],
            "follow_ups": [{"turn": 1, "sentence": 0, "owner": "Ben"}],
        }
    ],
    "knowledge": [
        {"head": "PersonX lost the keys", "relation": "xWant", "tails": ["to find the keys"]},
        {"head": "PersonX sleeps", "relation": "xNeed", "tails": ["to bring a cat"]},
        {"head": "PersonX helps", "relation": "xReact", "tails": ["proud"]},
    ],
    "retriever": [{"concepts": ["dog", "sheep"], "references": SENTENCES}],
    "generator": [{"concepts": ["dog", "sheep"], "references": SENTENCES}],
}
