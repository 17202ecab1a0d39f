"""Playing the games that a store lacks: openings, the schedule, the referee and the workers."""
