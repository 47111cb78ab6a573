<?php
require 'config.php';
header("Content-Type: text/html; charset=$charset");
$db = new mysqli('localhost', 'book', '', 'book');
$db->query('SET NAMES cp1251');
?>
<h1><?= $title ?></h1>
<p>«десь читатели оставл€ют свои отзывы и пожелани€.
<?php foreach ($db->query('SELECT body FROM notes') as $note): ?>
<p><?= htmlspecialchars(substr($note['body'], 0, 200), ENT_QUOTES, $charset) ?>
<?php endforeach ?>
