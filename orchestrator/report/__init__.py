"""What people read: terminal tables, CSV and text, charts, HTML and exports."""
