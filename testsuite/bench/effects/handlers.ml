(* handlers NAME N : the eight programs of Effects.hs that resume at most once.
   An operation that never resumes is an exception, as it would be in any OCaml program. *)
open Effect
open Effect.Deep

type _ Effect.t +=
  | Get : int t
  | Put : int -> unit t
  | Emit : int -> unit t
  | Read : char t
  | Is_prime : int -> bool t

let countdown (n : int) : int =
  let cell = ref n in
  let rec loop () =
    let i = perform Get in
    if i = 0 then i else (perform (Put (i - 1)); loop ()) in
  match loop () with
  | result -> result
  | effect Get, k -> continue k !cell
  | effect Put v, k -> cell := v; continue k ()

let rec fibonacci n = if n < 2 then n else fibonacci (n - 1) + fibonacci (n - 2)

exception Zero

let product_early n =
  let numbers = List.init 1001 (fun i -> 1000 - i) in
  let rec multiply = function
    | [] -> 1
    | 0 :: _ -> raise_notrace Zero
    | x :: rest -> x * multiply rest in
  let total = ref 0 in
  for _ = 1 to n do
    total := !total + (try multiply numbers with Zero -> 0)
  done;
  !total

let sum_emitted body =
  let total = ref 0 in
  (try body () with effect Emit x, k -> total := !total + x; continue k ());
  !total

let iterator n = sum_emitted (fun () -> for i = 0 to n do perform (Emit i) done)

type tree = Leaf | Node of tree * int * tree
type step = Done | More of int * (unit, step) continuation

let generator height =
  let rec make h = if h = 0 then Leaf else let t = make (h - 1) in Node (t, h, t) in
  let rec walk = function
    | Leaf -> ()
    | Node (left, v, right) -> walk left; perform (Emit v); walk right in
  let rec drain total = function
    | Done -> total
    | More (x, k) -> drain (total + x) (continue k ()) in
  drain 0 (match walk (make height) with () -> Done | effect Emit x, k -> More (x, k))

exception Stop

let parsing_dollars n =
  let rec parse count = match perform Read with
    | '$' -> parse (count + 1)
    | '\n' -> perform (Emit count); parse 0
    | _ -> raise_notrace Stop in
  let line = ref 0 and left = ref 0 in
  let feed () =
    try parse 0 with effect Read, k ->
      if !line > n then discontinue k Stop
      else if !left = 0 then (incr line; left := !line; continue k '\n')
      else (decr left; continue k '$') in
  sum_emitted (fun () -> try feed () with Stop -> ())

let resume_nontail n =
  let mix x y = abs (x - 503 * y + 37) mod 1009 in
  let once initial =
    try for i = n downto 1 do perform (Emit i) done; initial
    with effect Emit x, k -> mix x (continue k ()) in
  let rec rounds r v = if r = 0 then v else rounds (r - 1) (once v) in
  rounds 1000 0

let handler_sieve n =
  let rec sieve i total =
    if i >= n then total
    else if not (perform (Is_prime i)) then sieve (i + 1) total
    else
      try sieve (i + 1) (total + i)
      with effect Is_prime e, k -> continue k (e mod i <> 0 && perform (Is_prime e)) in
  try sieve 2 0 with effect Is_prime _, k -> continue k true

let () =
  let program = match Sys.argv.(1) with
    | "countdown" -> countdown
    | "fibonacci_recursive" -> fibonacci
    | "product_early" -> product_early
    | "iterator" -> iterator
    | "generator" -> generator
    | "parsing_dollars" -> parsing_dollars
    | "resume_nontail" -> resume_nontail
    | "handler_sieve" -> handler_sieve
    | name -> failwith name in
  Printf.printf "%d\n" (program (int_of_string Sys.argv.(2)))
