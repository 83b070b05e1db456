{
module Parser (parseSum) where
}
%name parseSum
%tokentype { Maybe Int }
%error { const (error "syntax error") }
%token
  number { Just $$ }
  '+' { Nothing }
%%

Sum :: { Int }
  : number { $1 }
  | Sum '+' number { $1 + $3 }
