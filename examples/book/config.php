<?php
$charset = 'windows-1251';
$title = 'Гостевая книга нашей библиотеки';
