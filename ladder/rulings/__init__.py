"""The public record of what organisers have ruled, and why. Benching is here too."""
