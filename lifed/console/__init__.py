"""What both programs need at a shell: arguments, progress bars, files and images."""
