"""Tables to a Plan, our own workbooks included."""
