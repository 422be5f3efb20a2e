@echo off
setlocal
for %%P in ({commands} "python") do (
    %%~P -I "%~dp0wheels\launch.py" --is-served <nul >nul 2>&1 && set "PYTHON=%%~P" && goto found
)
echo Evolectern needs 64-bit Python for Intel or AMD, of one of these versions: {pythons}.
echo Install one, and try again. If this folder is in a zip file, extract it first.
pause
exit /b 1

:found
%PYTHON% -I "%~dp0wheels\launch.py" %*
set "STATUS=%ERRORLEVEL%"
rem After a double-click, keep a failure on the screen.
if not "%STATUS%"=="0" if "%~1"=="" pause
exit /b %STATUS%
