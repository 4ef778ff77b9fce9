"""Knowledge bases: files become passages with vectors, which are searched exactly."""
