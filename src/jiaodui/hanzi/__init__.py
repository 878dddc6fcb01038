"""What Han characters sound and look like."""
