' Calls Python through the DLL and COM server of xlwings, which is BSD-licensed, copyright
' Zoomer Analytics, and installed separately.
'
' A workbook must never choose what runs, so nothing here reads a setting.
Option Explicit

#If Win64 Then
Private Const DLL_NAME As String = "xlwings64-${xlwings_version}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings64-${xlwings_version}.dll" (ByRef server As Variant, ByVal commandLine As String, ByVal activation As Long) As Long
#Else
Private Const DLL_NAME As String = "xlwings32-${xlwings_version}.dll"
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings32-${xlwings_version}.dll" (ByRef server As Variant, ByVal commandLine As String, ByVal activation As Long) As Long
#End If
Private Declare PtrSafe Function LoadLibraryExA Lib "kernel32" (ByVal dllPath As String, ByVal reserved As LongPtr, ByVal flags As Long) As LongPtr

' The DLL's own folder, Excel's and System32; never the current folder.
Private Const SEARCH_SAFE_FOLDERS As Long = &H1100
Private Const START_IF_NEEDED As Long = 1
Private Const SECONDS_BETWEEN_STARTS As Long = 30

Private dllLoaded As Boolean
Private answered As Boolean
Private nextStart As Date

Private Function DllFolder() As String
    DllFolder = ${dll_folder}
End Function

Private Function Interpreter() As String
    Interpreter = ${interpreter}
End Function

Private Function PythonServer() As Object
    Dim server As Variant
    ' After a failed start, the other cells fail at once and do not each wait for their own.
    If Now < nextStart Then Exit Function
    ' The Declare names the DLL without its folder, so it must not run until ours is the one loaded.
    If Not dllLoaded Then dllLoaded = (LoadLibraryExA(DllFolder() & "\" & DLL_NAME, 0, SEARCH_SAFE_FOLDERS) <> 0)
    If Not dllLoaded Then
        StartFailed "Windows did not load " & DLL_NAME
    ElseIf XLPyDLLActivateAuto(server, """" & Interpreter() & """ " & ${server_arguments}, START_IF_NEEDED) = 0 Then
        Set PythonServer = server
        If Not answered Then NoteForDoctor ""
        answered = True
    Else
        StartFailed CStr(server)
    End If
End Function

Private Sub StartFailed(ByVal reason As String)
    answered = False
    nextStart = DateAdd("s", SECONDS_BETWEEN_STARTS, Now)
    NoteForDoctor reason
End Sub

' Python may start from a terminal and be blocked under Excel. The reason holds paths, so no cell gets it.
Private Sub NoteForDoctor(ByVal reason As String)
    On Error Resume Next
    SaveSetting ${failure_setting}, reason
End Sub

Public Function CallPython(ByVal udfName As String, ByVal values As Variant) As Variant
    Dim server As Object
    On Error GoTo failed
    Set server = PythonServer()
    CallPython = WithRealErrors(server.CallUDF("xlfuncs.udfs", (udfName), (values)))
    Exit Function
failed:
    ' An error, where xlwings gives a message: SUM would skip text and show a total that is too low.
    CallPython = CVErr(2042)
End Function

' Python gets values, not ranges, which spares it several calls back into Excel for each argument.
Public Function CellValues(Optional ByRef argument As Variant) As Variant
    If IsObject(argument) Then
        If argument.Areas.Count = 1 Then
            CellValues = argument.Value
        Else
            ' Value would give the first area and drop the rest.
            CellValues = CVErr(2015)
        End If
    ElseIf Not IsMissing(argument) Then
        CellValues = argument
    End If
End Function

' Python returns one value, one row as a list, or a grid.
Private Function WithRealErrors(ByVal result As Variant) As Variant
    Dim down As Long, across As Long
    If Not IsArray(result) Then
        result = RealError(result)
    ElseIf IsGrid(result) Then
        For down = LBound(result, 1) To UBound(result, 1)
            For across = LBound(result, 2) To UBound(result, 2)
                result(down, across) = RealError(result(down, across))
            Next
        Next
    Else
        For across = LBound(result) To UBound(result)
            result(across) = RealError(result(across))
        Next
    End If
    WithRealErrors = result
End Function

Private Function IsGrid(ByRef values As Variant) As Boolean
    On Error Resume Next
    IsGrid = (UBound(values, 2) >= 0)
End Function

Private Function RealError(ByVal result As Variant) As Variant
    RealError = result
    If VarType(result) <> vbString Then Exit Function
    Select Case result
${error_cases}
    End Select
End Function
