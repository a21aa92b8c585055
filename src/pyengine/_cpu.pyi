level_count: int
