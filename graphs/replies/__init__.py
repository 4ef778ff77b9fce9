"""A model's reply: splitting it at tags, finding its JSON, and the forms in which it is stored."""
