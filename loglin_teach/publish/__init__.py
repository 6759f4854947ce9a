"""What is handed out: students' copies of the chapters, the report and the site."""
