"""What the server makes of real rows: values, TOAST, heap pages and index leaves."""
