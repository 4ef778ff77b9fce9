#!/usr/bin/env python3
from provod.cli import main

if __name__ == "__main__":
    main()
