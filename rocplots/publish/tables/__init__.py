"""Tables: records at full precision, one model of their printed form, and its writers."""
