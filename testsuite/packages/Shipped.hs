{-# LANGUAGE CPP, OverloadedStrings #-}
-- Uses each package that comes with GHC and that is compiled on its first use.
import Control.Monad.Catch (SomeException, throwM)
import Control.Exception (ArithException (..))
import Data.Binary (decode, encode)
import qualified Data.ByteString.Char8 as Bytes
import qualified Data.Text as Text
import qualified Data.Text.Encoding as Text
import Data.Time (addDays, defaultTimeLocale, formatTime, fromGregorian)
import Distribution.PackageDescription (package, packageDescription)
import Distribution.PackageDescription.Parsec (parseGenericPackageDescriptionMaybe)
import Distribution.Pretty (prettyShow)
import Distribution.Simple.Utils (cabalVersion, wrapText)
import GHC.Integer.GMP.Internals (powModInteger)
import Language.Haskell.TH (Exp (..), Lit (..), mkName, pprint)
import System.Console.Haskeline (defaultSettings, getInputLine, runInputT)
import System.Console.Terminfo (getCapability, setupTerm, termColumns)
import System.Directory (listDirectory)
import System.FilePath (normalise, takeExtension)
import System.Posix (fileSize, getFileStatus)
import System.Process (readProcess)
import Text.Parsec (char, digit, many1, parse, sepBy)
import qualified Text.XHtml as Html
import Trace.Hpc.Util (toHpcPos)
#if __GLASGOW_HASKELL__ >= 910
import qualified System.OsString as OsString
#endif

main :: IO ()
main = do
  print (either show show (throwM Overflow :: Either SomeException ()))
  print (decode (encode [(1 :: Integer, 'λ'), (2 ^ (70 :: Int), 'x')]) :: [(Integer, Char)])
  print (Bytes.words (Text.encodeUtf8 (Text.toUpper "größe und maß")))
  putStrLn (formatTime defaultTimeLocale "%A %F" (addDays 60 (fromGregorian 2024 1 1)))
  print (prettyShow . package . packageDescription <$> parseGenericPackageDescriptionMaybe "name: p\nversion: 1.2\nlibrary\n")
  putStr (wrapText (prettyShow cabalVersion))
  print (powModInteger 240 46 1009)
  putStrLn (pprint (AppE (VarE (mkName "succ")) (LitE (IntegerL 1))))
  runInputT defaultSettings (getInputLine "") >>= print
  setupTerm "xterm" >>= print . (`getCapability` termColumns)
  listDirectory "src/hsc2hs" >>= print . map (takeExtension . normalise)
  getFileStatus "cabal.project" >>= print . fileSize
  readProcess "tr" ["s", "z"] "process\n" >>= putStr
  print (parse (many1 digit `sepBy` char ',') "" ("1,23" :: String))
  putStrLn (Html.showHtmlFragment (Html.paragraph (Html.toHtml ("<" :: String))))
  print (toHpcPos (1, 2, 3, 4))
#if __GLASGOW_HASKELL__ >= 910
  OsString.encodeUtf "é" >>= print . OsString.length
#endif
