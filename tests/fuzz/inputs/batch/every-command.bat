@echo off
set a=%0
md d
cd d
echo %a% >x
copy x y
if not exist z ren y z
if errorlevel 1 goto end
if "%1"=="" type z >>x
del *.*
cd ..
rd d
shift
path c:\
call command /c cls
:end
pause
