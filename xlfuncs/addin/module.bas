Attribute VB_Name = "xlfuncs"
' Written by `xlfuncs addin build`. A formula can call any function of a module, even a Private one,
' but none of a class. So only the worksheet functions are here, and all else is in PythonBridge.
Option Explicit

Private bridge As New PythonBridge

${explain_declaration}
    Dim values() As Variant, position As Long
    ReDim values(0 To UBound(arguments) + 1)
    values(0) = bridge.CellValues(function_name)
    For position = 0 To UBound(arguments)
        values(position + 1) = bridge.CellValues(arguments(position))
    Next
    SIZING_EXPLAIN = bridge.CallPython("SIZING_EXPLAIN", values)
End Function

${wrappers}
