@echo off
rem Starts dimload. Reads JAVA_HOME and JAVA_OPTS.
setlocal
set "ROOT=%~dp0.."
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"

rem Java refuses two collectors, so one that the user chose must switch ours off.
set "NO_COLLECTOR="
set JAVA_OPTS 2>nul | findstr /r /c:"-XX:+Use[A-Za-z0-9]*GC\>" >nul && set "NO_COLLECTOR=-XX:-UseParallelGC"

"%JAVA%" "@%ROOT%\conf\jvm.options" %NO_COLLECTOR% %JAVA_OPTS% -jar "%ROOT%\jars\dimload.jar" %*
exit /b %ERRORLEVEL%
