"""What a panel can show, and the matplotlib artists that show it."""
