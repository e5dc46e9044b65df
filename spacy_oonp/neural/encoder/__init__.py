"""One vector for each word from a Hugging Face model: in int8 where it is frozen, and in torch where it learns."""
